package io.kubemapreduce.runtime.model.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * Has Jackson refuse JSON that lacks a component of one of the runtime's records, unless that is
 * {@link Nullable}.
 */
final class RequiredComponents extends NopAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  /** The resource's records are left out, since their constructors fill in defaults. */
  private static final String PACKAGES = "io.kubemapreduce.runtime.";

  @Override
  public JsonSetter.@Nullable Value findSetterInfo(Annotated member) {
    if (!(member instanceof AnnotatedParameter parameter)
        || !parameter.getDeclaringClass().isRecord()
        || !parameter.getDeclaringClass().getName().startsWith(PACKAGES)) {
      return null;
    }
    RecordComponent component =
        parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
    boolean isOptional = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return JsonSetter.Value.construct(isOptional ? Nulls.SET : Nulls.FAIL, Nulls.FAIL);
  }
}
