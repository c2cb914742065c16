/**
 * How rows become the keys and values of trees, and how columns are read back in place. It is
 * exported to the core alone: plugins see only bytes, and no release promises these types.
 *
 * <p>A column's value has two forms. Its <em>plain</em> form ({@link dev.belfry.spi.codec.Slice})
 * is what was written, and is what values hold. Its <em>key</em> form
 * ({@link dev.belfry.spi.codec.KeyPart}) sorts as unsigned bytes, is the same for equal values, and
 * is never a prefix of another. So a key is its columns' forms side by side, and comparing two keys
 * compares their columns in turn. A float8 or a numeric loses the sign of zero or its scale in a
 * key, and is therefore stored in the value too.
 *
 * <p>Layouts, key parts and fields are immutable. Buffers, slices and entries are for one thread at
 * a time.
 */
@Export(attribute = "x-friends:='dev.belfry.engine,dev.belfry.scan,dev.belfry.storage'")
@Version("1.0.0")
@NullMarked
package dev.belfry.spi.codec;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
