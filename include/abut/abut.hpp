#pragma once

// Everything but the opt-in abut/eigen.hpp and abut/ompl.hpp. The file functions need abut::io only
// if called.

#include "abut/batch.hpp"
#include "abut/clash.hpp"
#include "abut/clash_file.hpp"
#include "abut/cloth.hpp"
#include "abut/curves.hpp"
#include "abut/demos.hpp"
#include "abut/ellipsoids.hpp"
#include "abut/error.hpp"
#include "abut/features.hpp"
#include "abut/io.hpp"
#include "abut/motion.hpp"
#include "abut/pose.hpp"
#include "abut/query.hpp"
#include "abut/query_file.hpp"
#include "abut/rigid_body.hpp"
#include "abut/robot.hpp"
#include "abut/robot_checker.hpp"
#include "abut/robot_file.hpp"
#include "abut/scene.hpp"
#include "abut/segment.hpp"
#include "abut/shape.hpp"
#include "abut/simulation.hpp"
#include "abut/world.hpp"
