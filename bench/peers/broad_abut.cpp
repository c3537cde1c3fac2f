#include "broad/abut_crowd.hpp"

int main() { return abut::bench::serve_crowd<abut::bench::AbutCrowd>(abut::Broadphase::automatic); }
