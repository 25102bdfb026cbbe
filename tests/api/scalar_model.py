"""The flow of icl-1d for N = 1, typed out, as a reference for scipy."""


def velocity(_, point):
    U, z, Z, v = point
    return [
        v - 3 * v * v * U - 24 * z * z * U - 9 * v * z * Z,
        Z - 3 * z * Z * Z - 24 * z * U * U - 9 * v * U * Z,
        z - 3 * z * z * Z - 9 * v * v * Z - 9 * v * U * z,
        U - 3 * v * U * U - 9 * v * Z * Z - 9 * U * z * Z,
    ]
