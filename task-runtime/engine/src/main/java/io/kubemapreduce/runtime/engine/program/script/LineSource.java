package io.kubemapreduce.runtime.engine.program.script;

import io.kubemapreduce.api.ByteSink;
import java.io.IOException;

/** Gives lines, without their line feeds. */
@FunctionalInterface
interface LineSource {
  /** Appends the next line. Returns false at the end. */
  boolean appendNext(ByteSink out) throws IOException;
}
