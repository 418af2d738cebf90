/**
 * From a program's classes, records and generic rows to a container's columns: which column each
 * field means, and which values a column accepts.
 */
package io.cistern.internal.mapping;
