#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace abut::detail {

/// `uri` with each %XX replaced by its byte.
std::string percent_decoded(std::string_view uri);

/// The bytes of a "data:" URI; nothing if it is malformed.
std::optional<std::string> data_of_uri(std::string_view uri);

}  // namespace abut::detail
