package dev.belfry.engine.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import dev.belfry.api.Channel;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.Index;
import dev.belfry.api.Retention;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.RowSlots;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the definition of a table, an index or a channel, with lists and names as in
 * {@link CatalogFormat}.
 *
 * <pre>
 * definition  name, list of columns, list of the primary key's column names
 * layout      definition, schema name, primary index's name, each column's number (4),
 *             generation (4), list of slots
 * slot        number (4), dropped bytes (4), length of the backfill or -1 (4), backfill
 * column      name, type name, flags (1), length or precision or 0 (4), scale (4), [custom type],
 *             [default]; a timestamp's precision is one more than its digits
 * custom type OID (4), spelling, modifier (4), notation, ordered (1), array (1), definer or 0 (8),
 *             revision (4)
 * default     length (4), and the value as the only column of a row
 * index       name, flags (1), list of (column name, descending (1), nulls first (1)),
 *             list of included column names, and if it is partial a list of its condition's
 * channel     name, table name or "", retention as a name
 * </pre>
 */
public final class DefinitionFormat {
  private static final int NOT_NULL = 1;
  private static final int VARCHAR = 1 << 1;
  private static final int SERIAL = 1 << 2;
  private static final int DEFAULT_NOW = 1 << 3;
  private static final int DEFAULT_CONSTANT = 1 << 4;
  private static final int HIDDEN = 1 << 5;
  private static final int IDENTITY = 1 << 6;
  private static final int ALWAYS = 1 << 7;

  private static final int UNIQUE = 1;
  private static final int NULLS_EQUAL = 1 << 1;
  private static final int PARTIAL = 1 << 2;

  private DefinitionFormat() {}

  public static void writeLayout(TableLayout layout, ByteArrayDataOutput out) {
    Table table = layout.table();
    out.writeUTF(table.name());
    out.writeInt(table.allColumns().size());
    table.allColumns().forEach(column -> writeColumn(column, out));
    writeNames(table.primaryKey(), out);
    out.writeUTF(table.schema());
    out.writeUTF(table.primaryIndex().name());
    IntStream.range(0, table.allColumns().size()).map(table::number).forEach(out::writeInt);
    out.writeInt(layout.slots().generation());
    out.writeInt(layout.slots().slots().size());
    for (RowSlots.Slot slot : layout.slots().slots()) {
      byte[] backfill = slot.backfill();
      out.writeInt(slot.number());
      out.writeInt(slot.droppedBytes());
      out.writeInt(backfill == null ? -1 : backfill.length);
      out.write(backfill == null ? new byte[0] : backfill);
    }
  }

  public static TableLayout readLayout(ByteArrayDataInput in) {
    Table plain = readTable(in);
    Table.Builder table = plain.toBuilder().named(in.readUTF(), plain.name());
    String primaryKeyName = in.readUTF();
    if (!primaryKeyName.equals(plain.primaryIndex().name())) { // which may be too long to give
      table.primaryKeyName(primaryKeyName);
    }
    plain.allColumns().forEach(column -> table.number(column.name(), in.readInt()));
    int generation = in.readInt();
    List<RowSlots.Slot> slots = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      slots.add(new RowSlots.Slot(in.readInt(), in.readInt(), readBackfill(in)));
    }
    return TableLayout.of(table.build(), new RowSlots(generation, slots));
  }

  private static byte @Nullable [] readBackfill(ByteArrayDataInput in) {
    int length = in.readInt();
    if (length < 0) {
      return null;
    }
    byte[] backfill = new byte[length];
    in.readFully(backfill);
    return backfill;
  }

  static Table readTable(ByteArrayDataInput in) {
    Table.Builder table = Table.builder(in.readUTF());
    for (int left = in.readInt(); left > 0; left--) {
      table.columns(readColumn(in));
    }
    return table.primaryKey(readNames(table.build(), in)).build();
  }

  static void writeIndex(Index index, ByteArrayDataOutput out) {
    out.writeUTF(index.name());
    out.writeByte((index.isUnique() ? UNIQUE : 0)
        | (index.areNullsEqual() ? NULLS_EQUAL : 0)
        | (index.isPartial() ? PARTIAL : 0));
    out.writeInt(index.keys().size());
    for (SortKey key : index.keys()) {
      out.writeUTF(key.column().name());
      out.writeBoolean(key.isDescending());
      out.writeBoolean(key.isNullsFirst());
    }
    writeNames(index.included(), out);
    if (index.isPartial()) {
      writeNames(index.condition().stream().toList(), out);
    }
  }

  static Index readIndex(Table table, ByteArrayDataInput in) {
    Index.Builder index = Index.builder(in.readUTF(), table);
    int flags = in.readByte();
    if ((flags & UNIQUE) != 0) {
      index.unique();
    }
    if ((flags & NULLS_EQUAL) != 0) {
      index.nullsEqual();
    }
    for (int left = in.readInt(); left > 0; left--) {
      Column<?> column = table.column(in.readUTF());
      SortKey key = in.readBoolean() ? column.desc() : column.asc();
      index.key(in.readBoolean() ? key.nullsFirst() : key.nullsLast());
    }
    readNames(table, in).forEach(index::include);
    if ((flags & PARTIAL) != 0) {
      index.withoutRows();
      readNames(table, in).forEach(index::where);
    }
    return index.build();
  }

  static void writeChannel(Channel channel, ByteArrayDataOutput out) {
    out.writeUTF(channel.name());
    out.writeUTF(channel.table().orElse(""));
    out.writeUTF(channel.retention().toString());
  }

  static Channel readChannel(ByteArrayDataInput in) {
    String name = in.readUTF();
    String table = in.readUTF();
    Channel channel =
        table.isEmpty() ? Channel.of(name) : Channel.feed(name, LookupNames.handle(table));
    return channel.retain(Retention.parse(in.readUTF()));
  }

  private static void writeColumn(Column<?> column, ByteArrayDataOutput out) {
    out.writeUTF(column.name());
    out.writeUTF(column.type().name());
    out.writeByte((column.isNullable() ? 0 : NOT_NULL)
        | (column.isVarchar() ? VARCHAR : 0)
        | (column.isHidden() ? HIDDEN : 0)
        | (column.isIdentity() ? IDENTITY : 0)
        | (column.isAlwaysIdentity() ? ALWAYS : 0)
        | (column.isSerial() ? SERIAL : 0)
        | (column.defaultsToNow() ? DEFAULT_NOW : 0)
        | (column.defaultValue().isPresent() ? DEFAULT_CONSTANT : 0));
    out.writeInt(column
        .maxLength()
        .orElse(column.precision().orElse(column.fractionDigits().orElse(-1) + 1)));
    out.writeInt(column.scale());
    column.customType().ifPresent(type -> writeCustomType(type, out));
    if (column.defaultValue().isPresent()) {
      byte[] row =
          oneColumnLayout(column).value(new Object[] {column.defaultValue().get()});
      out.writeInt(row.length);
      out.write(row);
    }
  }

  private static Column<?> readColumn(ByteArrayDataInput in) {
    String name = in.readUTF();
    Type type = Type.valueOf(in.readUTF());
    int flags = in.readByte();
    int size = in.readInt();
    int scale = in.readInt();
    Column<?> column;
    if (type == Type.CUSTOM) {
      column = Column.custom(name, readCustomType(in));
    } else if ((flags & VARCHAR) != 0) {
      column = size == 0 ? Column.varchar(name) : Column.varchar(name, size);
    } else if (size == 0) {
      column = Column.of(name, type);
    } else {
      column = type == Type.NUMERIC
          ? Column.numeric(name, size, scale)
          : Column.of(name, type).withFractionDigits(size - 1);
    }
    if ((flags & IDENTITY) != 0) {
      column = column.identity((flags & ALWAYS) != 0);
    } else if ((flags & SERIAL) != 0) {
      column = column.serial();
    } else if ((flags & DEFAULT_NOW) != 0) {
      column = column.withDefaultNow();
    } else if ((flags & DEFAULT_CONSTANT) != 0) {
      column = readDefault(column, in);
    }
    column = (flags & HIDDEN) != 0 ? column.hidden() : column;
    return (flags & NOT_NULL) != 0 ? column.notNull() : column.nullable();
  }

  private static <T> Column<T> readDefault(Column<T> column, ByteArrayDataInput in) {
    byte[] row = new byte[in.readInt()];
    in.readFully(row);
    Object value = oneColumnLayout(column).decode(new byte[Long.BYTES], row, 0);
    return column.withDefault(column.fit(Objects.requireNonNull(value)));
  }

  private static void writeCustomType(CustomType type, ByteArrayDataOutput out) {
    out.writeInt(type.oid());
    out.writeUTF(type.toString());
    out.writeInt(type.modifier());
    out.writeUTF(type.notation().name());
    out.writeBoolean(type.isOrdered());
    out.writeBoolean(type.isArray());
    out.writeLong(type.definingObject().orElse(0));
    out.writeInt(type.revision());
  }

  private static CustomType readCustomType(ByteArrayDataInput in) {
    CustomType type = CustomType.of(
        in.readInt(), in.readUTF(), in.readInt(), CustomType.Notation.valueOf(in.readUTF()));
    type = in.readBoolean() ? type.ordered() : type;
    type = in.readBoolean() ? type.ofArrays() : type;
    return type.definedBy(in.readLong(), in.readInt());
  }

  private static TableLayout oneColumnLayout(Column<?> column) {
    Column<?> nullable = column.type() == Type.CUSTOM
        ? Column.custom("value", column.customType().orElseThrow())
        : Column.of("value", column.type());
    return TableLayout.of(Table.builder("default").columns(nullable).build());
  }

  private static void writeNames(List<Column<?>> columns, ByteArrayDataOutput out) {
    out.writeInt(columns.size());
    columns.forEach(column -> out.writeUTF(column.name()));
  }

  private static List<Column<?>> readNames(Table table, ByteArrayDataInput in) {
    List<Column<?>> columns = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      columns.add(table.column(in.readUTF()));
    }
    return columns;
  }
}
