package io.kubemapreduce.hadooptests;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A real YARN gives the answers that are required of kmr. It needs Linux's user namespaces. */
@Tag("extended")
class YarnIT extends AsOnYarn {
  @Override
  Side.Started start(Path root, List<String> arguments) throws IOException {
    side = Side.yarn(root);
    return side.start(arguments);
  }
}
