/** Output folders: the steps of a commit, and how a reader knows a whole one. */
@NullMarked
package io.kubemapreduce.runtime.storage.commit;

import org.jspecify.annotations.NullMarked;
