/** Runs programs made of shell commands that read and print lines. */
@NullMarked
package io.kubemapreduce.runtime.engine.program.script;

import org.jspecify.annotations.NullMarked;
