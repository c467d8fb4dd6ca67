/** Users' text, made safe to show. */
@NullMarked
package io.kubemapreduce.runtime.model.text;

import org.jspecify.annotations.NullMarked;
