/* Runs each exchange on two arrays in host memory, then with either or both on the device, and compares every element
 * of them. Needs three ranks. Prints the number of exchanges that agreed, or with an argument makes that misuse. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { RANKS = 3, SIDE = 200, N = SIDE * SIDE };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, next, previous;
static MPI_Datatype column, strip, scattered, box;
static MPI_Comm line;
static const int counts[RANKS] = {2, 0, 5}, places[RANKS] = {20, 0, 3};

static MPI_Datatype committed(MPI_Datatype *type) { return MPI_Type_commit(type), *type; }

static void make_types(void)
{
    const int lengths[] = {3, 1, 2, 1}, starts[] = {9, 0, 4, 15};
    const int sizes[] = {20, 20, 20}, part[] = {3, 4, 2}, corner[] = {1, 2, 3}, ranks = RANKS, periodic = 0;
    MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &column);
    MPI_Type_create_resized(committed(&column), 0, sizeof(int), &strip);
    MPI_Type_indexed(4, lengths, starts, MPI_INT, &scattered);
    MPI_Type_create_subarray(3, sizes, part, corner, MPI_ORDER_C, MPI_INT, &box);
    committed(&strip), committed(&scattered), committed(&box);
    MPI_Cart_create(WORLD, 1, &ranks, &periodic, 0, &line);
}

static void blocking(int *a, int *b)
{
    static char room[1000];
    int size;
    void *detached;
    MPI_Message message;
    MPI_Status status;
    MPI_Buffer_attach(room, sizeof room);
    if (rank == 0) {
        MPI_Send(a, N / 2, MPI_INT, 1, 0, WORLD);
        MPI_Ssend(a + 1, 7, MPI_INT, 1, 0, WORLD);
        MPI_Bsend(a + 2, 2, scattered, 1, 0, WORLD);
        MPI_Send(a + N, 0, MPI_INT, 1, 0, WORLD);
    } else if (rank == 1) {
        MPI_Recv(b + 100, N / 2, MPI_INT, 0, 0, WORLD, IGNORE);
        MPI_Recv(b + N - 7, 5000, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
        MPI_Get_count(&status, MPI_INT, &size);
        MPI_Mprobe(0, 0, WORLD, &message, IGNORE);
        MPI_Mrecv(b + size, 14, MPI_INT, &message, IGNORE);
        MPI_Recv(b, 5, MPI_INT, 0, 0, WORLD, IGNORE);
    }
    MPI_Buffer_detach(&detached, &size);
}

static void nobody(int *a, int *b)
{
    MPI_Sendrecv(a + N - 1, 1, column, MPI_PROC_NULL, 0, b + N - 1, 1, column, MPI_PROC_NULL, 0, WORLD, IGNORE);
}

static void pass(int *from, int sent, MPI_Datatype from_type, int *to, int room, MPI_Datatype to_type)
{
    MPI_Sendrecv(from, sent, from_type, next, 0, to, room, to_type, previous, 0, WORLD, IGNORE);
}

static void datatypes(int *a, int *b)
{
    pass(a, 2, box, b + 5, 2, box);
    pass(a + 3, 4, strip, b + 190, 4, strip);
    pass(a, 3, scattered, b + 30000, 21, MPI_INT);
    pass(a, 6, MPI_SHORT_INT, b + 31000, 6, MPI_SHORT_INT);
    pass(a, 6, MPI_DOUBLE_INT, b + 32000, 6, MPI_DOUBLE_INT);
    MPI_Sendrecv_replace(a + 7, 1, column, next, 0, previous, 0, WORLD, IGNORE);

    MPI_Datatype backwards;
    MPI_Type_create_hvector(5, 2, -40, MPI_INT, &backwards);
    pass(a + 100, 2, committed(&backwards), b + 33000, 2, backwards);
    MPI_Type_free(&backwards);
}

static void short_messages(int *a, int *b)
{
    pass(a, 7 + 4, MPI_INT, b, 3, scattered);
    pass(a, 13, MPI_INT, b + 150, 1, column);
}

static void absolute_addresses(int *a, int *b)
{
    MPI_Datatype types[2];
    for (int i = 0; i < 2; i++) {
        MPI_Aint at[2];
        MPI_Get_address((i ? b : a) + 10, &at[0]);
        MPI_Get_address((i ? b : a) + 50, &at[1]);
        MPI_Type_create_hindexed_block(2, 3, at, MPI_INT, &types[i]);
        committed(&types[i]);
    }
    pass(MPI_BOTTOM, 1, types[0], MPI_BOTTOM, 1, types[1]);
    MPI_Bcast(MPI_BOTTOM, 1, types[0], 1, WORLD);
    MPI_Type_free(&types[0]), MPI_Type_free(&types[1]);
}

static void complete(int way, int count, MPI_Request *requests)
{
    MPI_Status statuses[8];
    int done = 0, index = 0, indices[8];
    for (int i = 0; i < count && way < 3; i++) {
        for (done = 0; way == 0 && !done;)
            MPI_Test(&requests[i], &done, IGNORE);
        for (done = 0; way == 1 && !done;)
            MPI_Request_get_status(requests[i], &done, IGNORE);
        if (way)
            MPI_Wait(&requests[i], statuses);
    }
    if (way == 3)
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    while (way == 4 && !done)
        MPI_Testall(count, requests, &done, statuses);
    while (way == 5 && index != MPI_UNDEFINED)
        MPI_Waitany(count, requests, &index, IGNORE);
    while (way == 6 && !(done && index == MPI_UNDEFINED))
        MPI_Testany(count, requests, &index, &done, statuses);
    while (way == 7 && done != MPI_UNDEFINED)
        MPI_Waitsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
    while (way == 8 && done != MPI_UNDEFINED)
        MPI_Testsome(count, requests, &done, indices, statuses);
}

/* Two columns of one array are in flight at once, with messages of different lengths and a type that has been freed. */
static void immediate(int *a, int *b)
{
    for (int way = 0; way < 9; way++) {
        MPI_Request requests[6] = {MPI_REQUEST_NULL};
        MPI_Datatype own;
        MPI_Type_dup(column, &own);
        MPI_Irecv(b + way, 1, own, previous, 0, WORLD, &requests[1]);
        MPI_Issend(a + way, 1, own, next, 0, WORLD, &requests[2]);
        MPI_Irecv(b + 50 + way, 1, own, next, 1, WORLD, &requests[3]);
        MPI_Isend(a, 20 + way, MPI_INT, previous, 1, WORLD, &requests[4]);
        MPI_Irecv(b, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[5]);
        MPI_Type_free(&own);
        complete(way, 6, requests);
    }
}

static void persistent(int *a, int *b)
{
    MPI_Request requests[2];
    MPI_Recv_init(b, 1, column, previous, 0, WORLD, &requests[0]);
    MPI_Send_init(a, 1, column, next, 0, WORLD, &requests[1]);
    for (int way = 0; way < 9; way++) {
        if (way % 2)
            MPI_Startall(2, requests);
        else
            MPI_Start(&requests[0]), MPI_Start(&requests[1]);
        complete(way, 2, requests);
        pass(b, 1, column, a, 1, column);
        pass(b, 1, column, b + 1 + way, 1, column);
    }
    /* Waiting for an idle request delivers nothing. */
    pass(a + 1, 1, column, b, 1, column);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]), MPI_Request_free(&requests[1]);
}

static void given_up(int *a, int *b)
{
    MPI_Request request;
    MPI_Irecv(b, 5, MPI_INT, previous, 99, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, IGNORE);
    MPI_Isend(a, N - 10, MPI_INT, next, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Barrier(WORLD);
    MPI_Recv(b + 10, N - 10, MPI_INT, previous, 0, WORLD, IGNORE);
    MPI_Barrier(WORLD);
}

static void packing(int *a, int *b)
{
    int position = 0;
    MPI_Pack(a, 1, column, b, 4000, &position, WORLD);
    MPI_Pack(a, 2, scattered, b, 4000, &position, WORLD);
    position = 8;
    MPI_Unpack(b, 4000, &position, a + 1000, 1, box, WORLD);
}

static void rooted(int *a, int *b)
{
    const int is_root = rank == 2;
    MPI_Bcast(a + 9, 1, column, 1, WORLD);
    MPI_Gather(a, SIDE, MPI_INT, b + 100, 1, is_root ? strip : MPI_DATATYPE_NULL, 2, WORLD);
    MPI_Gatherv(a, counts[rank], MPI_INT, b, is_root ? counts : NULL, is_root ? places : NULL, MPI_INT, 2, WORLD);
    MPI_Gather(is_root ? MPI_IN_PLACE : a, 4, MPI_INT, is_root ? b + 30 : NULL, 4, MPI_INT, 2, WORLD);
    MPI_Scatter(a, 2, is_root ? scattered : MPI_DATATYPE_NULL, b + 50, 14, MPI_INT, 2, WORLD);
    MPI_Scatterv(is_root ? a : NULL, counts, places, MPI_INT, b + 70, counts[rank], MPI_INT, 2, WORLD);
    MPI_Scatter(a, 4, MPI_INT, is_root ? MPI_IN_PLACE : b + 80, 4, MPI_INT, 2, WORLD);
}

static void among_all(int *a, int *b)
{
    const int twos[] = {2, 2, 2}, ones[] = {1, 1, 1}, sevens[] = {7, 7, 7}, bytes[] = {400, 0, 200};
    const MPI_Datatype ints[] = {MPI_INT, MPI_INT, MPI_INT}, pieces[] = {scattered, scattered, scattered};
    MPI_Allgather(a, 7, MPI_INT, b, 1, scattered, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, b + 100, 5, MPI_INT, WORLD);
    MPI_Allgatherv(a, counts[rank], MPI_INT, b + 200, counts, places, MPI_INT, WORLD);
    MPI_Alltoall(a, 1, strip, b + 1000, SIDE, MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, b + 300, 3, MPI_INT, WORLD);
    MPI_Alltoallv(a, twos, places, MPI_INT, b + 400, twos, places, MPI_INT, WORLD);
    MPI_Alltoallw(a, sevens, bytes, ints, b + 500, ones, bytes, pieces, WORLD);
}

static void among_neighbours(int *a, int *b)
{
    const int ones[] = {1, 1};
    const MPI_Aint edges[] = {4, 8}, halos[] = {400, 440};
    const MPI_Datatype columns[] = {column, column};
    MPI_Neighbor_allgather(a, 3, MPI_INT, b, 3, MPI_INT, line);
    MPI_Neighbor_alltoall(a, 3, MPI_INT, b + 10, 3, MPI_INT, line);
    MPI_Neighbor_alltoallv(a, ones, places, MPI_INT, b + 20, ones, places, MPI_INT, line);
    MPI_Neighbor_alltoallw(a, ones, edges, columns, b, ones, halos, columns, line);
}

static void reductions(int *a, int *b)
{
    MPI_Reduce(a, b, 5, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Reduce(rank == 1 ? MPI_IN_PLACE : a, b + 10, 5, MPI_INT, MPI_SUM, 1, WORLD);
    MPI_Allreduce(a + 1, b + 1001, 30000, MPI_INT, MPI_MAX, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, b + 20, 5, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(a, b + 30, 5, MPI_INT, MPI_SUM, WORLD);
    MPI_Scan(MPI_IN_PLACE, b + 40, 5, MPI_INT, MPI_SUM, WORLD);
    MPI_Exscan(a, b + 50, 5, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter(a, b + 60, counts, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(a, b + 70, 3, MPI_INT, MPI_SUM, WORLD);
    MPI_Reduce_local(a, b + 80, 5, MPI_INT, MPI_SUM);
    MPI_Reduce_scatter_block(MPI_IN_PLACE, b + 90, 3, MPI_INT, MPI_SUM, WORLD);
    /* What follows the result there is undefined. */
    pass(a, 6, MPI_INT, b + 93, 6, MPI_INT);
}

static void immediate_collectives(int *a, int *b)
{
    MPI_Request requests[6];
    MPI_Ibcast(b + 199, 1, column, 0, WORLD, &requests[0]);
    MPI_Iallreduce(a, b, 5, MPI_INT, MPI_SUM, WORLD, &requests[1]);
    MPI_Igatherv(a, counts[rank], MPI_INT, b + 10, counts, places, MPI_INT, 0, WORLD, &requests[2]);
    MPI_Ialltoall(a, 2, MPI_INT, b + 50, 2, MPI_INT, WORLD, &requests[3]);
    /* These are complete at once, and may share a handle. */
    MPI_Iallreduce(a, b + 60, 5, MPI_INT, MPI_SUM, MPI_COMM_SELF, &requests[4]);
    MPI_Iallreduce(a, b + 70, 5, MPI_INT, MPI_SUM, MPI_COMM_SELF, &requests[5]);
    complete(5, 6, requests);
}

static int agrees(const char *name, void (*exchange)(int *, int *), int **device)
{
    static int host[2][N], expected[2][N];
    int right = 1;
    for (int on_device = 0; on_device < 4; on_device++) {
        int *used[2];
        for (int k = 0; k < 2; k++) {
            for (int i = 0; i < N; i++)
                host[k][i] = (i * 7919 + rank * 104729 + k * 15485863) % 1000003;
            used[k] = on_device >> k & 1 ? device[k] : host[k];
            cudaMemcpy(device[k], host[k], sizeof host[k], cudaMemcpyHostToDevice);
        }
        exchange(used[0], used[1]);
        for (int k = 0; k < 2; k++)
            if (used[k] == device[k])
                cudaMemcpy(host[k], device[k], sizeof host[k], cudaMemcpyDeviceToHost);
        if (!on_device)
            memcpy(expected, host, sizeof host);
        if (memcmp(expected, host, sizeof host) || cudaGetLastError() != cudaSuccess) {
            printf("%s differs on rank %d with arrays %d on the device\n", name, rank, on_device);
            right = 0;
        }
    }
    return right;
}

static void misuse(const char *which, int *a, int *b)
{
    MPI_Win window;
    MPI_File file;
    MPI_Request request;
    int host[4] = {0};
    MPI_File_open(MPI_COMM_SELF, "written", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 4, "host", 4, MPI_CHAR, IGNORE);
    if (!strcmp(which, "file"))
        MPI_File_write_at(file, 0, a, 4, MPI_INT, IGNORE);
    if (!strcmp(which, "window"))
        MPI_Win_create(a, 16, 4, MPI_INFO_NULL, WORLD, &window);
    if (!strcmp(which, "overrun"))
        pass(a + N - 2, 4, MPI_INT, host, 4, MPI_INT);
    if (!strcmp(which, "forgotten")) {
        MPI_Irecv(b, 4, MPI_INT, 0, 0, WORLD, &request);
        MPI_Request_free(&request);
    }
}

int main(int argc, char **argv)
{
    int *device[2], agreed = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (int k = 0; k < 2; k++)
        if (cudaMalloc((void **)&device[k], N * sizeof(int)) != cudaSuccess)
            return 1;
    if (argc > 1)
        return misuse(argv[1], device[0], device[1]), MPI_Finalize();

    next = (rank + 1) % RANKS, previous = (rank + RANKS - 1) % RANKS;
    make_types();
#define TRY(exchange) agreed += agrees(#exchange, exchange, device)
    TRY(blocking), TRY(nobody), TRY(datatypes), TRY(short_messages), TRY(absolute_addresses), TRY(immediate);
    TRY(persistent), TRY(given_up), TRY(packing), TRY(rooted), TRY(among_all), TRY(among_neighbours), TRY(reductions);
    TRY(immediate_collectives);
    if (rank == 0)
        printf("%d agreed\n", agreed);
    MPI_Type_free(&column), MPI_Type_free(&strip), MPI_Type_free(&scattered), MPI_Type_free(&box);
    return MPI_Finalize();
}
