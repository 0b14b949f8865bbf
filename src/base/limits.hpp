#pragma once

#include <cstddef>
#include <cstdint>

/// What offstage refuses to attempt. A message about one of these gives the value and the word "limit".
/// Each has a row in docs/limits.md, which a test holds to this file.
namespace offstage::limits {

/// Pixels along a side of anything that is drawn into.
inline constexpr int side = 16'384;
/// Pixels in a source picture, checked before it is decoded.
inline constexpr std::int64_t picture_pixels = std::int64_t{1} << 28;
/// Pixels in all the source pictures of one scene. A JPEG counts a sixteenth, as it can be decoded small.
inline constexpr std::int64_t scene_picture_pixels = 1'250'000'000;
/// Bytes in any file that is read.
inline constexpr std::size_t file_bytes = std::size_t{1} << 30;
/// Bytes from a pipe, whose size is known only once they are all in memory.
inline constexpr std::size_t piped_bytes = std::size_t{1} << 28;
/// Bytes in a line that `serve` reads: room for a large photo in base64.
inline constexpr std::size_t request_bytes = std::size_t{1} << 26;
/// Levels of arrays and objects in a file, and of nodes once `use` is expanded.
inline constexpr int nesting = 256;
/// Nodes in a scene once `use` is expanded.
inline constexpr std::int64_t nodes = 1'000'000;
/// Numbers, strings, lists and objects in a file, and in a scene once `use` is expanded.
inline constexpr std::int64_t values = 30'000'000;
/// A blur's or a shadow's sigma, in local pixels.
inline constexpr double sigma = 1'000;
/// Dashes along one stroke.
inline constexpr double dashes = 1'000'000;
/// Corners in the visible outline of one shape, once its curves, dashes and joins are straight lines.
inline constexpr std::size_t outline_points = 10'000'000;
/// Rows of pixels that the edges of one shape cross, added up over its edges.
inline constexpr std::int64_t edge_rows = 30'000'000;
/// Any number in the product of nested transforms. Two of these times a length are still a double.
inline constexpr double transform = 1e100;
/// Pixels from the origin to any part of a shape, once it is transformed.
inline constexpr double extent = 1e50;
/// The size of any number in a scene.
inline constexpr double magnitude = 1e12;
/// Pixels painted for one picture or texture, each as often as it is painted.
inline constexpr std::int64_t pixels_painted = std::int64_t{1} << 33;
/// Pixels painted into textures to reach one frame, with all the frames that are replayed.
inline constexpr std::int64_t pixels_replayed = std::int64_t{1} << 36;
/// Pixels in all the layers of one frame.
inline constexpr std::int64_t layer_pixels_in_frame = std::int64_t{1} << 33;
/// Passes of a node and of all its ancestors together.
inline constexpr int nested_passes = 512;
/// Instants at which `trail` and `motion_blur` draw a node, multiplied through all that are nested.
inline constexpr int time_samples = 4'096;
/// Frames that are drawn again to bring a persisting texture or trail to the one that is asked for.
inline constexpr std::int64_t frames_replayed = 100'000;
/// Render textures in a row, each shown by the one before.
inline constexpr int texture_chain = 32;
/// Nodes painted for one picture, counting each instant of a pass over time and each stamp of a brush.
inline constexpr std::int64_t nodes_painted = 2'000'000;
/// Points of outlines and meshes in one picture, counting each instant and stamp.
inline constexpr std::int64_t points_painted = 200'000'000;
/// Bytes in all the render textures and layers that are held at one time.
inline constexpr std::int64_t texture_bytes = std::int64_t{1} << 32;
/// Stamps along one brush.
inline constexpr std::int64_t stamps = 1'000'000;
/// Steps that are summed one by one to reach a frame, where no formula gives it.
inline constexpr std::int64_t summed_steps = 10'000'000;
/// Sizes tried for the nodes in one nest of layouts.
inline constexpr std::int64_t layout_trials = 1'000'000;
/// Pixels to the em, before any scale.
inline constexpr double font_size = 10'000;
/// Bytes in one text node.
inline constexpr std::size_t text_bytes = 1'000'000;
/// Characters in one letter. The time to shape it grows with the square of its marks.
inline constexpr std::size_t letter_characters = 1'000;
/// Directional isolates in one paragraph. The time to order it grows with their square.
inline constexpr std::int64_t isolates = 4'096;
/// Points in the outlines of one text: about 300,000 letters.
inline constexpr std::size_t text_points = 10'000'000;
/// Fonts in one collection.
inline constexpr std::size_t fonts_in_file = 1'000;
/// The size of any number in a BMFont. Sums of a few still fit an int.
inline constexpr int bmfont_number = 1 << 24;
/// The size of any number in an atlas. Sums of a few still fit an int.
inline constexpr double atlas_number = 1 << 28;
/// Pixels in the bounds of all the triangles of one atlas frame.
inline constexpr double atlas_mesh_pixels = 1 << 30;
/// Pictures and textures given to one shader. GL 3.3 promises 16 samplers, and the source is one.
inline constexpr std::size_t shader_inputs = 15;
/// Uniforms in one shader: more than any driver has room for.
inline constexpr std::size_t shader_uniforms = 16'384;
/// Numbers in all the arrays that one shader fills as it runs. The time to compile them grows with their square.
inline constexpr std::int64_t shader_array_numbers = 8'192;
/// Bytes of text that one scene's variables expand to.
inline constexpr std::size_t substituted_bytes = std::size_t{1} << 28;
/// Bytes that a compressed file, or a compressed part of one, may inflate to.
inline constexpr std::size_t inflated_bytes = std::size_t{1} << 30;
/// Bytes in a PNG file's ICC profile.
inline constexpr std::size_t profile_bytes = std::size_t{1} << 24;
/// Scans in a JPEG file. Each of a progressive one visits the whole picture, however few its bytes.
inline constexpr int jpeg_scans = 500;
/// Bytes in one strip or tile of a TIFF file.
inline constexpr std::size_t tiff_block_bytes = std::size_t{1} << 31;
/// Pixels along a side of a picture that a thumbnail is made of. Resizing takes about a hundred bytes for each.
inline constexpr int thumbnail_source_side = 1 << 22;
/// Bytes in an SVG file once it is inflated and its entities are expanded.
inline constexpr std::size_t svg_bytes = std::size_t{1} << 26;
/// Elements in an SVG, each counted as often as `use`, patterns and the like repeat it.
inline constexpr std::int64_t svg_elements = 500'000;
/// Files in a row, each referred to by the SVG or style sheet before it.
inline constexpr int svg_nesting = 8;
/// Frames in an animated picture.
inline constexpr std::int64_t animation_frames = 100'000;
/// Pixels in all the frames of an animated picture.
inline constexpr std::int64_t animation_pixels = std::int64_t{1} << 34;
/// Bytes that a WOFF or WOFF2 font inflates to.
inline constexpr std::size_t web_font_bytes = std::size_t{1} << 27;
/// Files that one entry of `fonts` matches.
inline constexpr std::size_t font_files = 10'000;
/// Files that one scene includes, at any depth.
inline constexpr std::size_t included_files = 1'000;
/// Bytes in one expression.
inline constexpr std::size_t expression_bytes = 10'000;
/// Levels of brackets, operators and filters in one expression.
inline constexpr int expression_depth = 64;
/// Operations and items of lists that one scene's expressions go through.
inline constexpr std::int64_t expression_steps = 100'000'000;
/// Bytes in the front matter of a Markdown file.
inline constexpr std::size_t front_matter_bytes = 1'048'576;
/// Values in that front matter, once its aliases are expanded.
inline constexpr std::int64_t front_matter_values = 100'000;
/// Cells in all the layers of one tile map.
inline constexpr std::int64_t map_cells = 67'108'864;
/// Files that one shader includes, each as often as it does.
inline constexpr std::size_t shader_includes = 256;
/// Live particles of one emitter.
inline constexpr int particles = 1'000'000;
/// Particles in one picture, counting every emitter and each instant of a pass over time.
inline constexpr std::int64_t particles_painted = 2'000'000;
/// Steps that particles take for one picture: each place in an emitter's pool, and each step of a curving flight.
inline constexpr std::int64_t particle_steps = 100'000'000;
/// Frames a second.
inline constexpr double fps = 100'000;
/// The last frame that can be asked for.
inline constexpr std::int64_t frame = 1'000'000'000;
/// Pictures made by one run.
inline constexpr std::int64_t results = 1'000'000;
/// Workers in one run.
inline constexpr int jobs = 1'024;

}  // namespace offstage::limits
