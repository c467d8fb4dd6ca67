package io.kubemapreduce.crds.pod;

import java.util.List;

/**
 * A directory on the nodes that jobs read as {@code node://NAME/...}.
 *
 * @param replicated whether the same path on several nodes is one file with several copies
 * @param namespaces those whose jobs may read it
 */
public record Dataset(String name, boolean replicated, List<String> namespaces) {}
