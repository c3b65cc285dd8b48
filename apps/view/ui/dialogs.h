#pragma once

#include "hem/apps/view/editor/editor.h"
#include "hem/apps/view/ui/file_browser.h"

namespace hem::view {

/// Shows the dialog that an editor has open, and the progress of its long work.
class Dialogs {
 public:
  void draw(Editor& editor);

 private:
  void draw_contents(Editor& editor);
  void draw_progress(Editor& editor);

  Dialog shown_ = Dialog::closed;
  std::optional<FileBrowser> browser_;
  double busy_since_ = -1;  // in ImGui's time; negative while there is no work
};

}  // namespace hem::view
