find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

abut_test(core_tests
  SOURCES
    query/oracle_test.cpp
    support/oracle.cpp
    support/soups.cpp
  LIBRARIES hwy::hwy "${GMPXX_LIBRARY}" "${GMP_LIBRARY}")
