offstage_test(jobs SOURCES jobs_test.cpp light_scene_test.cpp USES jobs)
