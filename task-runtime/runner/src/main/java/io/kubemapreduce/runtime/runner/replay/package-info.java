/** Runs a task of an ended job again in this process, and finds what it fails on. */
@NullMarked
package io.kubemapreduce.runtime.runner.replay;

import org.jspecify.annotations.NullMarked;
