// Transpose: write the rows of a as the columns of t.
#pragma clbatch size rows 1..2000 timed 6000
#pragma clbatch size cols 1..2200 timed 6400
#pragma clbatch in float a[rows][cols] -1000000..1000000
#pragma clbatch out float t[cols][rows]
#pragma clbatch launch transpose(rows, cols, a, t) over cols, rows
#pragma clbatch speed 2ms 400us

void reference(uint rows, uint cols, const float *a, float *t) {
    for (uint row = 0; row < rows; row++)
        for (uint col = 0; col < cols; col++)
            t[col * rows + row] = a[row * cols + col];
}
