#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "golden/record/record.hpp"
#include "jobs/inputs/batch.hpp"
#include "scene/origin.hpp"
#include "scene/scene.hpp"
#include "scene/view.hpp"

namespace offstage::golden {

/// Of one frame of the scene in the file at `input`. The library is the one that it was loaded through.
Record record_of_scene(const std::filesystem::path& input, const scene::Scene& scene, const scene::Origin& origin,
                       std::int64_t frame, assets::Library& library, const scene::View& view = {},
                       std::vector<RecordedVariable> variables = {});

/// Of an atlas's frame, whose pixels these are.
Record record_of_sprite(const jobs::Subject& subject, const image::Bitmap& pixels, assets::Library& library);

bool is_of_sprite(const Record& record);
/// Whether the golden was drawn with another scale, subtree or texture.
bool is_of_another_view(const Record& record, const scene::View& view);

}  // namespace offstage::golden
