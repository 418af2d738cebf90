/** Values and errors that every part of Cistern shares. */
package io.cistern;
