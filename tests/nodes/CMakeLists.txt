offstage_test(particles SOURCES particles_test.cpp LINKS test_studio ON_EACH_RENDERER)
