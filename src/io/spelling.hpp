#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// Help for a word that should have been one of a few.

namespace abut::detail {

/// The known word that `word` is most likely a slip for, if any is near. Case is ignored. Words of
/// under four letters allow no other difference, as one letter turns `id` into `i` or `idx`.
std::optional<std::string_view> likely_meant(std::string_view word,
                                             std::span<const std::string_view> known);

/// The end of a message about `word`: the nearest known word if one resembles it, and the list.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace abut::detail
