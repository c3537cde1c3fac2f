#pragma once

#include "abut/robot.hpp"
#include "io/robot_xml.hpp"

namespace abut::detail {

/// Adds the file's joints to `robot`, which has its links, and the links that join the parts of a
/// planar or floating joint. Throws Error unless they make one tree.
void read_urdf_joints(RobotXml& xml, RobotDescription& robot);

}  // namespace abut::detail
