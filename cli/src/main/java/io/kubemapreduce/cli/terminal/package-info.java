/** What kmr prints, and how it ends. */
@NullMarked
package io.kubemapreduce.cli.terminal;

import org.jspecify.annotations.NullMarked;
