/** Units of measure, and exact conversions between them. */
package io.cistern.unit;
