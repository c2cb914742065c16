package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the catalog keeps of a view. A materialized one is a table, of which this is a part.
 *
 * <pre>
 * query's length (4) and UTF-8, list of columns, list of options: name, value; {@link FixedNames}
 * column     name, type's OID (4), modifier (4)
 * </pre>
 */
public record ViewDefinition(
    String query,
    List<TypeDefinition.Attribute> columns,
    Map<String, String> options,
    FixedNames names) {
  /** The kind and name of the part that makes a table a materialized view. */
  public static final String MATERIALIZATION = "materialization";

  /** The option whose value is {@code local} or {@code cascaded}. */
  public static final String CHECK_OPTION = "check_option";

  public static ViewDefinition of(CatalogObject object) {
    ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
    byte[] query = new byte[in.readInt()];
    in.readFully(query);
    List<TypeDefinition.Attribute> columns = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      columns.add(new TypeDefinition.Attribute(in.readUTF(), in.readInt(), in.readInt()));
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      options.put(in.readUTF(), in.readUTF());
    }
    return new ViewDefinition(new String(query, UTF_8), columns, options, FixedNames.read(in));
  }

  public static boolean describes(CatalogObject object) {
    return object.kind().equals(CatalogObject.VIEW) || object.kind().equals(MATERIALIZATION);
  }

  public byte[] contents() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    byte[] text = query.getBytes(UTF_8);
    out.writeInt(text.length);
    out.write(text);
    out.writeInt(columns.size());
    for (TypeDefinition.Attribute column : columns) {
      out.writeUTF(column.name());
      out.writeInt(column.typeOid());
      out.writeInt(column.modifier());
    }
    out.writeInt(options.size());
    options.forEach((name, value) -> {
      out.writeUTF(name);
      out.writeUTF(value);
    });
    names.write(out);
    return out.toByteArray();
  }

  public boolean isOn(String option) {
    return options.getOrDefault(option, "").matches("true|on|1");
  }

  public List<String> columnNames() {
    return columns.stream().map(TypeDefinition.Attribute::name).toList();
  }
}
