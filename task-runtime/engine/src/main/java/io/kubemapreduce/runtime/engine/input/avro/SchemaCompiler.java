package io.kubemapreduce.runtime.engine.input.avro;

import io.kubemapreduce.runtime.engine.fields.JsonValues;
import io.kubemapreduce.runtime.engine.input.avro.Containers.ArrayReader;
import io.kubemapreduce.runtime.engine.input.avro.Containers.MapReader;
import io.kubemapreduce.runtime.engine.input.avro.Containers.Member;
import io.kubemapreduce.runtime.engine.input.avro.Containers.RecordReader;
import io.kubemapreduce.runtime.engine.input.avro.Containers.UnionReader;
import io.kubemapreduce.runtime.engine.input.row.Columns;
import io.kubemapreduce.runtime.model.file.Location;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;

/**
 * Makes the reader of a schema's wanted fields. It stands in for Avro's datum readers, which load
 * the classes that a schema names.
 */
final class SchemaCompiler {
  private final Columns wanted;
  private final Location file;
  private final IdentityHashMap<Schema, ValueReader> wholes = new IdentityHashMap<>();

  private SchemaCompiler(Columns wanted, Location file) {
    this.wanted = wanted;
    this.file = file;
  }

  static RecordReader compile(Schema record, Columns wanted, Location file) {
    SchemaCompiler compiler = new SchemaCompiler(wanted, file);
    // In the order of its text, so that whether it is too deep does not depend on what is wanted.
    compiler.whole(record, 1);
    return compiler.someFields(record, "");
  }

  private RecordReader someFields(Schema record, String prefix) {
    List<Member> members = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      String path = prefix + field.name();
      ValueReader reader =
          wantsOnlyParts(path) ? parts(field.schema(), path) : whole(field.schema(), 1);
      members.add(new Member(field.name(), reader, wanted.wants(path)));
    }
    RecordReader reader = new RecordReader();
    reader.define(members);
    return reader;
  }

  private boolean wantsOnlyParts(String path) {
    return !wanted.isAll()
        && !wanted.names().contains(path)
        && wanted.names().stream().anyMatch(name -> name.startsWith(path + "."));
  }

  /** Only a record, optional or not, is read in part. */
  private ValueReader parts(Schema schema, String path) {
    if (schema.getType() == Schema.Type.RECORD) {
      return someFields(schema, path + ".");
    }
    if (schema.isUnion() && schema.isNullable() && schema.getTypes().size() == 2) {
      return new UnionReader(schema.getTypes().stream().map(type -> parts(type, path)).toList());
    }
    return whole(schema, 1);
  }

  private ValueReader whole(Schema schema, int depth) {
    ValueReader reader = wholes.get(schema);
    if (reader == null) {
      reader =
          switch (schema.getType()) {
            case RECORD -> allFields(schema, inside(depth));
            case ARRAY -> new ArrayReader(whole(schema.getElementType(), inside(depth)));
            case MAP -> new MapReader(whole(schema.getValueType(), inside(depth)));
            case UNION ->
                new UnionReader(
                    schema.getTypes().stream().map(type -> whole(type, depth)).toList());
            default -> Scalars.of(schema);
          };
      wholes.put(schema, reader);
    }
    return reader;
  }

  private RecordReader allFields(Schema record, int memberDepth) {
    RecordReader reader = new RecordReader();
    wholes.put(record, reader);
    List<Member> members = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      members.add(new Member(field.name(), whole(field.schema(), memberDepth), true));
    }
    reader.define(members);
    return reader;
  }

  private int inside(int depth) {
    if (depth > JsonValues.MAX_DEPTH) {
      throw AvroSchemas.tooDeep(file);
    }
    return depth + 1;
  }
}
