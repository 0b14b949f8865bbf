offstage_test(jobs SOURCES jobs_test.cpp USES jobs)
