// card SCENE TITLE OUT [GOLDEN]: draws a scene that has the variable `title`, and compares it with a golden picture.
#include <iostream>
#include <offstage/offstage.hpp>

int main(int argc, char** argv) {
  if (argc < 4 || argc > 5) {
    std::cerr << "usage: card SCENE TITLE OUT [GOLDEN]\n";
    return 2;
  }
  try {
    const offstage::Scene scene = offstage::Loader().load(argv[1], {.set = {{"title", argv[2]}}});
    for (const offstage::Diagnostic& warning : scene.warnings()) std::cerr << "warning: " << warning.text() << '\n';

    const offstage::Picture picture = offstage::Renderer().render(scene);
    picture.save(argv[3]);
    if (argc == 4) return 0;

    const offstage::Comparison result = offstage::Comparer().compare(offstage::Picture::load(argv[4]), picture);
    std::cout << result.text() << '\n';
    return result.passed() ? 0 : 1;
  } catch (const offstage::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.fault());
  }
}
