/**
 * * A stable external sort of records by partition and then by the unsigned bytes of their keys. It
 * makes no object for a record: each is a range of an array, its key followed by its value.
 */
@NullMarked
package io.kubemapreduce.runtime.engine.sort;

import org.jspecify.annotations.NullMarked;
