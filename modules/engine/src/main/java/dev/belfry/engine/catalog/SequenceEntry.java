package dev.belfry.engine.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.SequencePosition;
import dev.belfry.api.Type;
import java.util.List;

/**
 * What the catalog keeps of a sequence. A change of its numbers gives it another counter, so that a
 * rollback finds the old one as it was.
 *
 * <pre>
 * counter id (8), initial value (8), is that drawn (1), type name, start, increment, least,
 * greatest, cache (8 each), cycles (1), owning table's OID (8), owning column's number (4)
 * </pre>
 */
public record SequenceEntry(
    long counterId, SequencePosition initial, SequenceDefinition definition) {
  public static SequenceEntry of(CatalogObject object) {
    ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
    return new SequenceEntry(
        in.readLong(),
        new SequencePosition(in.readLong(), in.readBoolean()),
        SequenceDefinition.of(object.schemaOid(), object.name(), Type.valueOf(in.readUTF()))
            .startingAt(in.readLong())
            .by(in.readLong())
            .between(in.readLong(), in.readLong())
            .caching(in.readLong())
            .cycling(in.readBoolean())
            .ownedBy(in.readLong(), in.readInt()));
  }

  public static boolean describes(CatalogObject object) {
    return object.kind().equals(SequenceDefinition.KIND);
  }

  /** Quicker than decoding it all. */
  public static long counterIdOf(CatalogRow sequence) {
    return Longs.fromByteArray(sequence.definition());
  }

  public ObjectDefinition asObject() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeLong(counterId);
    out.writeLong(initial.value());
    out.writeBoolean(initial.isDrawn());
    out.writeUTF(definition.type().name());
    out.writeLong(definition.start());
    out.writeLong(definition.increment());
    out.writeLong(definition.min());
    out.writeLong(definition.max());
    out.writeLong(definition.cache());
    out.writeBoolean(definition.cycles());
    out.writeLong(definition.tableOid());
    out.writeInt(definition.columnNumber());
    return ObjectDefinition.of(SequenceDefinition.KIND, definition.schemaOid(), definition.name())
        .dependingOn(List.of(definition.tableOid()))
        .withContents(out.toByteArray());
  }
}
