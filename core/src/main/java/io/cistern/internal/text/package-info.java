/** JSON and typed times. */
package io.cistern.internal.text;
