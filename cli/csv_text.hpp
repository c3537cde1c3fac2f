#pragma once

#include <string>
#include <string_view>

namespace abut::cli {

/// A quoted cell that a spreadsheet takes as text. Line feeds are kept, except for a terminal.
std::string name_cell(std::string_view name, bool for_terminal);

/// What a file that holds `text` must start with. Without it, Excel reads the local code page.
std::string byte_order_mark_for(std::string_view text);

}  // namespace abut::cli
