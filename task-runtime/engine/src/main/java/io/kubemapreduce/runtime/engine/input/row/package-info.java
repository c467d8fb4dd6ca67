/** Records with named fields: what their formats have in common, and the choice of columns. */
@NullMarked
package io.kubemapreduce.runtime.engine.input.row;

import org.jspecify.annotations.NullMarked;
