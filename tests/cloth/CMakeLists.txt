abut_test(cloth_tests
  SOURCES closed_form_test.cpp collision_test.cpp guard_test.cpp input_test.cpp simulation_test.cpp)
