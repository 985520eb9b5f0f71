inline Added carry_save(Words a, Words b, Words c) { return {a ^ b ^ c, (a & b) | ((a ^ b) & c)}; }
