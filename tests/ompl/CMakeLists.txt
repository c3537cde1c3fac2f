abut_test(ompl_tests SOURCES adapter_test.cpp LIBRARIES abut_ompl)

if(ABUT_PROGRAM)
  set(arm "${PROJECT_SOURCE_DIR}/examples/arm")
  add_test(NAME Ompl.example_plans_into_the_shelf COMMAND abut_plan_into_shelf "${arm}" planned.csv)
  add_test(NAME Ompl.program_proves_the_planned_path
    COMMAND abut_program robot "${arm}/arm.urdf" --srdf "${arm}/arm.srdf" --scene "${arm}/shelf.json"
            --configs planned.csv --path)
  set_tests_properties(Ompl.example_plans_into_the_shelf PROPERTIES FIXTURES_SETUP planned)
  set_tests_properties(Ompl.program_proves_the_planned_path PROPERTIES FIXTURES_REQUIRED planned)
endif()
