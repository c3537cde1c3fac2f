// Uses the file formats, and so links all that they depend on. Exits with 0 if the answer is right.

#include <abut/abut.hpp>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) {
  // A STEP file of one part, which takes the OpenCASCADE module to read.
  if (argc > 1 && abut::read_model(argv[1]).parts.size() != 1) return 1;
  std::istringstream query(
      R"({"id": 1, "query": "ray_cast", "ray": {"origin": [0, 0, 1], "direction": [0, 0, 1]},)"
      R"( "a": {"shape": {"type": "mesh", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 0]]}}})");
  std::ostringstream answer;
  abut::answer_queries(query, "query", answer);
  std::cout << answer.str();
  // The ray starts above the only point, and goes up.
  return answer.str() == "{\"id\": 1, \"hit\": false}\n" ? 0 : 1;
}
