package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.spi.type.TextContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The part that makes a table a partition. That of the default partition has no values.
 *
 * <pre>parent's OID (8), two lists of values: sort (1), length (4), text in UTF-8</pre>
 *
 * @param from a list's values, a range's lower bound, or a hash's modulus and remainder
 */
public record PartitionBound(long tableOid, long parentOid, List<Datum> from, List<Datum> to) {
  /** Its kind and name. */
  public static final String KIND = "partition";

  /** How a value's text is written and read. */
  public static final TextContext TEXTS = TextContext.in(UTC);

  /** What may stand in a bound, in the order in which they compare. */
  public enum Sort {
    MINVALUE,
    VALUE,
    MAXVALUE,
    NULL
  }

  /** Only a {@link Sort#VALUE} has a text. */
  public record Datum(Sort sort, String text) {}

  public static Optional<PartitionBound> of(ReadTransaction transaction, long tableOid) {
    return transaction.findObjects(KIND, tableOid, KIND).stream().findAny().map(PartitionBound::of);
  }

  static PartitionBound of(CatalogObject part) {
    ByteArrayDataInput in = ByteStreams.newDataInput(part.contents());
    return new PartitionBound(part.schemaOid(), in.readLong(), read(in), read(in));
  }

  public boolean isDefault() {
    return from.isEmpty();
  }

  @SuppressWarnings("EnumOrdinal") // the order is part of the format
  public ObjectDefinition asPart() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeLong(parentOid);
    for (List<Datum> values : List.of(from, to)) {
      out.writeInt(values.size());
      for (Datum datum : values) {
        byte[] text = datum.text.getBytes(UTF_8);
        out.writeByte(datum.sort.ordinal());
        out.writeInt(text.length);
        out.write(text);
      }
    }
    return ObjectDefinition.of(KIND, tableOid, KIND)
        .dependingOn(List.of(parentOid))
        .withContents(out.toByteArray());
  }

  private static List<Datum> read(ByteArrayDataInput in) {
    List<Datum> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Sort sort = Sort.values()[in.readByte()];
      byte[] text = new byte[in.readInt()];
      in.readFully(text);
      values.add(new Datum(sort, new String(text, UTF_8)));
    }
    return values;
  }
}
