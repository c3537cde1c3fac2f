#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/place.hpp"
#include "io/xml.hpp"

namespace abut::detail {

/// A number within the range of a float. It may have a decimal comma: exporters write one in some
/// locales, and never group digits.
double to_collada_number(std::string_view word, const Place& place);

/// The list of such numbers that `element` holds.
std::vector<double> collada_numbers(const XmlElement& element, const Place& place);

/// Checks a Collada <geometry> and appends its positions and faces to `output`, as a <geometry>
/// with this `id` and one <polylist>. Appends nothing and returns false if it has no faces.
bool copy_collada_geometry(const XmlFile& xml, XmlElement& geometry, const std::string& id,
                           std::string& output, Warnings& warnings);

}  // namespace abut::detail
