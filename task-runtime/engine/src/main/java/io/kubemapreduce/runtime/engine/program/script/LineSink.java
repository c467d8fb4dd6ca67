package io.kubemapreduce.runtime.engine.program.script;

import java.io.IOException;

/** Takes lines, without their line feeds. It may overwrite a line that it is given. */
@FunctionalInterface
interface LineSink {
  void accept(byte[] bytes, int start, int length) throws IOException;
}
