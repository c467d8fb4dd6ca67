package io.kubemapreduce.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.kubemapreduce.runtime.model.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes an object's annotations, and nothing else. */
final class Annotations {
  private Annotations() {}

  /**
   * Sets them, or removes those that are null, and returns the object as it then is.
   *
   * @param version if given, the patch fails unless the object is still at that resource version
   */
  static <T extends HasMetadata> T patch(
      KubernetesClient client,
      T object,
      Map<String, ? extends @Nullable String> changes,
      @Nullable String version) {
    Map<String, Object> metadata =
        version == null
            ? Map.of("annotations", changes)
            : Map.of("annotations", changes, "resourceVersion", version);
    return client
        .resource(object)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            new String(Json.write(Map.of("metadata", metadata)), UTF_8));
  }
}
