/** Users' text, made safe to show. */
@NullMarked
package io.kubemapreduce.crds.text;

import org.jspecify.annotations.NullMarked;
