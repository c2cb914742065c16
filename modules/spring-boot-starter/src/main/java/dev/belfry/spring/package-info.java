/** Belfry in Spring Boot. Applications use only {@link dev.belfry.spring.BelfryListener}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.spring;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
