package io.kubemapreduce.runtime.model.plan;

/**
 * A field of the output.
 *
 * @param type as {@code spec.output.columns} spells it
 */
public record OutputColumn(String name, String type) {}
