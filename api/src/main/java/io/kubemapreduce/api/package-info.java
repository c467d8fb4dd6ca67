/** What a Java job compiles against. Start at {@link io.kubemapreduce.api.Job}. */
@NullMarked
package io.kubemapreduce.api;

import org.jspecify.annotations.NullMarked;
