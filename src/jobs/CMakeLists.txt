offstage_part(jobs
  SOURCES cores.cpp failure.cpp frames.cpp loader.cpp movie_maker.cpp ordered_sink.cpp
          output_check.cpp output_pattern.cpp painter.cpp plan.cpp
          render.cpp texture_store.cpp workers.cpp
  USES image scene nodes passes render)
