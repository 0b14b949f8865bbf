offstage_part(jobs
  SOURCES batch.cpp check.cpp cores.cpp failure.cpp findings.cpp frames.cpp input.cpp ledger.cpp light_scene.cpp loader.cpp
          made_scene.cpp movie_maker.cpp ordered_sink.cpp output_check.cpp output_pattern.cpp painter.cpp plan.cpp
          production.cpp rehearsal.cpp render.cpp scene_shelf.cpp sheet.cpp sheet_page.cpp sheet_plan.cpp survey.cpp
          dispatcher.cpp request_order.cpp watched_files.cpp stats.cpp texture_store.cpp workers.cpp
          folder_search.cpp input_kind.cpp output_names.cpp skip_list.cpp write_guard.cpp
  USES image data scene nodes passes render)
