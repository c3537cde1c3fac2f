# Writes the first C++ block of the Markdown file PAGE to OUT.
file(READ "${PAGE}" text)
if(NOT text MATCHES "```cpp\r?\n([^`]*)```")
  message(FATAL_ERROR "${PAGE} has no C++ example")
endif()
file(WRITE "${OUT}" "${CMAKE_MATCH_1}")
