package dev.belfry.sql.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.CustomType;
import dev.belfry.api.Numeric;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.sql.spi.type.EnumLabel;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog keeps of a type that a database defines.
 *
 * <pre>
 * definition  is an enum (1), revision (4), count (4), and each label or attribute
 * domain      2 (1), type's OID (4), modifier (4), is NOT NULL (1), default as in {@link RuleFormat}
 * label       text, sort key as text
 * attribute   name, type's OID (4), modifier (4)
 * </pre>
 */
public sealed interface TypeDefinition {
  /** The kind of its object. */
  String KIND = "type";

  /** See {@link CustomType#revision}. */
  int revision();

  /** The same, for values that are written anew. */
  TypeDefinition revised();

  record Labels(int revision, List<EnumLabel> labels) implements TypeDefinition {
    @Override
    public Labels revised() {
      return new Labels(revision + 1, labels);
    }
  }

  record Attributes(int revision, List<Attribute> attributes) implements TypeDefinition {
    @Override
    public Attributes revised() {
      return new Attributes(revision + 1, attributes);
    }
  }

  /** Its CHECK constraints are its parts. */
  record Domain(
      int baseOid,
      int modifier,
      boolean isNotNull,
      @Nullable StoredExpression defaultValue) implements TypeDefinition {
    private static final int TAG = 2;

    @Override
    public int revision() {
      return 0;
    }

    @Override
    public Domain revised() {
      return this;
    }

    @Override
    public ObjectDefinition named(long schemaOid, String name) {
      ByteArrayDataOutput out = ByteStreams.newDataOutput();
      out.writeByte(TAG);
      List.of(baseOid, modifier, isNotNull, Stream.ofNullable(defaultValue).toList())
          .forEach(part -> RuleFormat.write(part, out));
      List<Long> dependencies =
          new ArrayList<>(defaultValue == null ? List.of() : defaultValue.objects());
      new Attribute("", baseOid, modifier).definingObject().ifPresent(dependencies::add);
      return ObjectDefinition.of(KIND, schemaOid, name)
          .dependingOn(dependencies)
          .withContents(out.toByteArray());
    }
  }

  record Attribute(String name, int typeOid, int modifier) {
    /** The object that defines its type, if one does. */
    public Optional<Long> definingObject() {
      return DefinedTypes.mayHave(typeOid)
          ? Optional.of(DefinedTypes.objectOf(typeOid))
          : Optional.empty();
    }
  }

  static TypeDefinition of(CatalogObject object) {
    ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
    int tag = in.readByte();
    if (tag == Domain.TAG) {
      return new Domain(
          in.readInt(), in.readInt(), in.readBoolean(), new RuleFormat(in).optionalExpression());
    }
    boolean isEnum = tag != 0;
    int revision = in.readInt();
    List<EnumLabel> labels = new ArrayList<>();
    List<Attribute> attributes = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      if (isEnum) {
        labels.add(new EnumLabel(in.readUTF(), Numeric.of(new BigDecimal(in.readUTF()))));
      } else {
        attributes.add(new Attribute(in.readUTF(), in.readInt(), in.readInt()));
      }
    }
    return isEnum ? new Labels(revision, labels) : new Attributes(revision, attributes);
  }

  default ObjectDefinition named(long schemaOid, String name) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    List<Long> dependencies = new ArrayList<>();
    out.writeBoolean(this instanceof Labels);
    out.writeInt(revision());
    if (this instanceof Labels enumeration) {
      out.writeInt(enumeration.labels().size());
      for (EnumLabel label : enumeration.labels()) {
        out.writeUTF(label.text());
        out.writeUTF(label.sortKey().toString());
      }
    } else if (this instanceof Attributes composite) {
      out.writeInt(composite.attributes().size());
      for (Attribute attribute : composite.attributes()) {
        out.writeUTF(attribute.name());
        out.writeInt(attribute.typeOid());
        out.writeInt(attribute.modifier());
        attribute.definingObject().ifPresent(dependencies::add);
      }
    }
    return ObjectDefinition.of(KIND, schemaOid, name)
        .dependingOn(dependencies)
        .withContents(out.toByteArray());
  }
}
